//go:build e2e && unix

package tests

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// tab is headless Chromium, looking at a viewer.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu sync.Mutex
	// faults are exceptions, breaches of the policy, and requests to anywhere else.
	faults []string
}

// browse opens an address. The test fails if the page has faults that it did not take.
func (v *viewer) browse(address string) *tab {
	t := v.m.t
	t.Helper()
	program := os.Getenv("CARRYOVER_TEST_CHROMIUM")
	if program == "" {
		t.Skip("CARRYOVER_TEST_CHROMIUM is not set; `. .ci/tools` installs the browser and sets it")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.WindowSize(1360, 900), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.StartTimeout(time.Minute))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	b := &tab{t: t, ctx: ctx}
	t.Cleanup(func() {
		closeTab()
		release()
		if faults := b.takeFaults(); faults != "" {
			t.Errorf("the page had faults:\n%s", faults)
		}
	})
	must(t, chromedp.Listen(ctx, func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok && !strings.HasPrefix(sent.Request.URL, v.origin+"/") && !strings.HasPrefix(sent.Request.URL, "data:") {
			b.fault("requested " + sent.Request.URL)
		}
	}))
	console := chromedp.Console(ctx)
	go func() {
		for message, err := range console {
			// The network reports each refusal, which the page itself goes on to show.
			if err == nil && message.Source != "network" && (message.IsException() || message.Type == "error") {
				b.fault(message.Text)
			}
		}
	}()
	b.do(chromedp.Navigate(address))
	return b
}

func (b *tab) fault(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.faults = append(b.faults, text)
}

func (b *tab) takeFaults() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	faults := strings.Join(b.faults, "\n")
	b.faults = nil
	return faults
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	must(b.t, chromedp.Do(ctx, steps...))
}

// eval returns an expression's value as a string.
func (b *tab) eval(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	must(b.t, err)
	return value
}

// until waits for an expression to be true.
func (b *tab) until(format string, args ...any) {
	b.t.Helper()
	condition := fmt.Sprintf(format, args...)
	for deadline := time.Now().Add(30 * time.Second); b.eval("!!("+condition+")") != "true"; time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("still not %s at %s:\n%s", condition, b.eval("location"), b.eval("document.body.innerText"))
		}
	}
}

// shows waits for an element to hold a text.
func (b *tab) shows(selector, text string) {
	b.t.Helper()
	b.until("document.querySelector(%q)?.textContent.includes(%q)", selector, text)
}

func (b *tab) counts(selector string, n int) {
	b.t.Helper()
	b.until("document.querySelectorAll(%q).length === %d", selector, n)
}

// aim finds the middle of an element, once it is in sight and nothing covers it.
func (b *tab) aim(selector string) (x, y float64) {
	b.t.Helper()
	b.until(`(e => {
		if (!e || e.closest('[aria-busy=true]') || document.getAnimations().length) return false;
		e.scrollIntoView({block: 'nearest'});
		const box = e.getBoundingClientRect();
		window.target = [box.x + box.width / 2, box.y + box.height / 2];
		return e.contains(document.elementFromPoint(...target));
	})(document.querySelector(%q))`, selector)
	at, err := chromedp.Run(b.ctx, chromedp.Evaluate[[2]float64]("target"))
	must(b.t, err)
	return at[0], at[1]
}

// mouse presses or releases the button. count is 2 for the second click of a double click.
func (b *tab) mouse(event input.DispatchMouseEventType, x, y float64, count int64) {
	b.t.Helper()
	given := input.DispatchMouseEventParams{Type: event, X: x, Y: y, Button: input.MouseButtonLeft, ClickCount: count}
	_, err := chromedp.Call(b.ctx, input.DispatchMouseEvent, given)
	must(b.t, err)
}

// click presses the mouse on an element. If the page has shifted since it took aim, it lets go outside and aims again, as a hand would.
func (b *tab) click(selector string) (x, y float64) {
	b.t.Helper()
	for range 10 {
		x, y = b.aim(selector)
		b.eval(`addEventListener('mousedown', (event) => { window.pressed = event.target }, {once: true, capture: true})`)
		b.mouse(input.DispatchMouseEventTypeMousePressed, x, y, 1)
		if b.eval(fmt.Sprintf("document.querySelector(%q)?.contains(pressed)", selector)) == "true" {
			b.mouse(input.DispatchMouseEventTypeMouseReleased, x, y, 1)
			return x, y
		}
		b.mouse(input.DispatchMouseEventTypeMouseReleased, 0, 0, 1)
	}
	b.t.Fatalf("%s does not keep still", selector)
	return x, y
}

// clickAgain makes the click before it a double click.
func (b *tab) clickAgain(x, y float64) {
	b.t.Helper()
	b.mouse(input.DispatchMouseEventTypeMousePressed, x, y, 2)
	b.mouse(input.DispatchMouseEventTypeMouseReleased, x, y, 2)
}

// press types into whatever has the focus.
func (b *tab) press(keys string, options ...chromedp.KeyOption) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys, options...))
}

// find presses / and types. The slash goes as one event, as from a keyboard:
// KeyEvent would send its character even after the page has taken the key.
func (b *tab) find(text string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: "/", Text: "/"})
	must(b.t, err)
	b.press(text)
}
