package shell_test

import (
	"fmt"

	"carryover/src/internal/shell"
)

// A pipe hides the exit status, so the output has to show whether a check passed.
func ExampleLine_Judge() {
	line := shell.Parse("cd api && go test ./... 2>&1 | tail -5")
	for _, output := range []string{"ok  \tshop/api\t0.01s", "--- FAIL: TestTotal (0.00s)", ""} {
		check := line.Judge(shell.Run{Output: output, Dir: "/shop", Root: "/shop"})[0]
		fmt.Printf("%s: passed %v, failed %v\n", check.Text, check.Verdict == shell.Passed, check.Verdict == shell.Failed)
	}
	// Output:
	// cd api && go test ./...: passed true, failed false
	// cd api && go test ./...: passed false, failed true
	// cd api && go test ./...: passed false, failed false
}

func ExampleLine_Paths() {
	fmt.Println(shell.Parse("cd payroll && cat a.csv").Paths())
	// Output: [payroll payroll/a.csv]
}

func ExampleSignature() {
	signature, _ := shell.Signature("Exit code 1\ncart/total.go:12:3: undefined: round")
	fmt.Println(signature)
	// Output: undefined: round
}
