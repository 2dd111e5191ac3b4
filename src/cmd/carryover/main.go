// Command carryover is long-term memory for Claude Code.
package main

import "fmt"

// version is stamped by the build.
var version = "0.1.0"

func main() {
	fmt.Println("carryover", version)
}
