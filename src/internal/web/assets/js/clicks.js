// Makes each click do what it was aimed at, once, though the page is drawn anew under the pointer.

const controlOf = (event) => event.target.closest('button, a, label, input[type=checkbox]');

// Between the two clicks of a double click, the first may have put something else in its target's place.
// Only a link that stands for the same thing, such as the next page, takes the second.
let first;
function dropStrayClick(event) {
  const control = controlOf(event);
  if (event.detail === 1) first = control;
  const sameLink = control?.matches('a[data-key]') && control.dataset.key === first?.dataset.key;
  if (event.detail < 2 || control === first || sameLink) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}
addEventListener('click', dropStrayClick, true);

// The focus passes to the button that takes another's place, so a key that is held would press them all.
addEventListener('keydown', (event) => event.repeat && event.key === 'Enter' && controlOf(event) && event.preventDefault(), true);

let press;
function holdDrawing(event) {
  if (event.button > 0 || !controlOf(event)) return;
  press = new Promise((resolve) => {
    // The click comes just after the release.
    for (const type of ['pointerup', 'pointercancel', 'contextmenu']) addEventListener(type, () => setTimeout(resolve, 50), { once: true });
  });
}
addEventListener('pointerdown', holdDrawing, true);

// released waits until no control is being pressed. One that is replaced between press and release gets no click.
export const released = () => press;
