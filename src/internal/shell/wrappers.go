package shell

import "strings"

// A wrapper is a program that runs the rest of its arguments as a command.
type wrapper struct {
	program  string
	verbs    string // one of these must follow, if there are any
	valued   string // its flags that take a value
	operands int    // words of its own before the command
	hides    bool   // a check behind it is not kept: it needs rights, repeats, or detaches
}

const containerValued = "-f --file -p --project-name -e --env -u --user -w --workdir -v"

var wrappers = [...]wrapper{
	{program: "env", valued: "-u --unset"},
	{program: "time", valued: "-f -o"},
	{program: "nice", valued: "-n"},
	{program: "timeout", valued: "-k -s --signal --kill-after", operands: 1},
	{program: "gtimeout", valued: "-k -s --signal --kill-after", operands: 1},
	{program: "xvfb-run", valued: "-s -n"},
	{program: "uv", verbs: "run",
		valued: "--with --extra --group --python -p --project --directory --package --env-file --with-requirements"},
	{program: "uvx", valued: "--with --from --python -p"},
	{program: "poetry", verbs: "run", valued: "-C --directory"},
	{program: "pipenv", verbs: "run"},
	{program: "pipx", verbs: "run"},
	{program: "pdm", verbs: "run"},
	{program: "hatch", verbs: "run"},
	{program: "rye", verbs: "run"},
	{program: "pixi", verbs: "run", valued: "-e --environment"},
	{program: "conda", verbs: "run", valued: "-n --name -p --prefix"},
	{program: "coverage", verbs: "run", valued: "--source"},
	{program: "python", valued: "-W -X"},
	{program: "php", valued: "-d"},
	{program: "npx", valued: "-p --package"},
	{program: "bunx"},
	{program: "cross-env"},
	{program: "corepack"},
	{program: "npm", verbs: "exec x", valued: "--prefix -w --workspace --package"},
	{program: "pnpm", verbs: "exec dlx", valued: "-C --dir -F --filter"},
	{program: "yarn", verbs: "exec dlx", valued: "--cwd"},
	{program: "bun", verbs: "x"},
	{program: "bundle", verbs: "exec"},
	{program: "composer", verbs: "exec"},
	{program: "go", verbs: "tool"},
	{program: "rustup", verbs: "run", operands: 1},
	{program: "xcrun", valued: "--sdk"},
	{program: "mise", verbs: "exec x", valued: "-C --cd"},
	{program: "asdf", verbs: "exec"},
	{program: "direnv", verbs: "exec", operands: 1},
	{program: "devbox", verbs: "run"},
	{program: "docker", verbs: "exec", valued: containerValued, operands: 1},
	{program: "docker-compose", verbs: "exec run", valued: containerValued, operands: 1},

	{program: "sudo", valued: "-u --user -g --group -C -D -p -R -T -U", hides: true},
	{program: "doas", valued: "-u -C", hides: true},
	{program: "command", hides: true},
	{program: "builtin", hides: true},
	{program: "exec", valued: "-a", hides: true},
	{program: "nohup", hides: true},
	{program: "setsid", hides: true},
	{program: "caffeinate", valued: "-t -w", hides: true},
	{program: "stdbuf", valued: "-i -o -e", hides: true},
	{program: "watch", valued: "-n --interval", hides: true},
	{program: "xargs", valued: "-a -d -E -I -L -n -P -s", hides: true},
}

// pacers are the wrappers that only time or pace a command.
const pacers = "time nice timeout gtimeout"

// unwrap returns the place of the program that the wrappers at the start of words run.
func unwrap(words []word) int {
	start := 0
	for start < len(words) {
		n := wrapperLength(words[start:])
		if n == 0 || start+n >= len(words) {
			break
		}
		start += n
	}
	return start
}

func wrapperLength(words []word) int {
	program := programOf(words[0].value)
	// These run an installed tool by its bare name: "pnpm vitest run".
	next := valueAt(words, 1)
	if among(program, "pnpm yarn bun") && !among(next, "go make just task mise node") && isRunner(next) {
		return 1
	}
	if program == "docker" && next == "compose" {
		n := wrapperOf("docker-compose").length(words[1:])
		if n > 0 {
			return n + 1
		}
	}
	w := wrapperOf(program)
	if w == nil || w.hides {
		return 0
	}
	return w.length(words)
}

// anyWrapperLength is wrapperLength with the wrappers that hide a check.
func anyWrapperLength(words []word) int {
	w := wrapperOf(programOf(words[0].value))
	switch {
	case w == nil || !w.hides:
		return wrapperLength(words)
	case w.program == "command" && among(valueAt(words, 1), "-v -V"): // only looks the program up
		return 0
	}
	return w.length(words)
}

func wrapperOf(program string) *wrapper {
	for i := range wrappers {
		if wrappers[i].program == program {
			return &wrappers[i]
		}
	}
	return nil
}

func (w *wrapper) length(words []word) int {
	i := skipFlags(words, 1, w.valued)
	if w.verbs != "" {
		if !among(valueAt(words, i), w.verbs) {
			return 0
		}
		i = skipFlags(words, i+1, w.valued)
	}
	i += w.operands
	for w.program == "mise" && strings.Contains(valueAt(words, i), "@") {
		i = skipFlags(words, i+1, "")
	}
	for isAssignment(valueAt(words, i)) {
		i++
	}
	// What follows "python -c" is a program's text, and "npx -c" a whole line; "docker exec -d" does not wait.
	if i > len(words) || hasAny(words[:i], "-c --version --help --detach") || w.valued == containerValued && hasAny(words[:i], "-d") {
		return 0
	}
	return i
}
