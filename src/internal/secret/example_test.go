package secret_test

import (
	"fmt"

	"carryover/src/internal/secret"
)

func ExampleRedact() {
	fmt.Println(secret.Redact("connect with DB_PASSWORD=hunter22x<private>, not as Ann</private>"))
	// Output: connect with DB_PASSWORD=[redacted]
}

// A reply repeats a secret without the words that announced it.
func ExampleHide() {
	values := secret.Values("log in, <private>the password is swordfish</private>")
	fmt.Println(secret.Hide("I got in with swordfish.", values))
	// Output: I got in with [redacted].
}
