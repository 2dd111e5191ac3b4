package secret

import (
	"flag"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// A fixed seed, unless the command line gives another.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

const (
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	mixed    = "abcdefghijklmnopqrstuvwxyz" + capitals + "0189"
)

// fake makes the body of a token at run time, so that the source holds nothing a scanner would report.
func fake(alphabet string, n int, seed uint64) string {
	r, b := rand.New(rand.NewPCG(seed, 7)), make([]byte, n)
	for i := range b {
		b[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(b)
}

func fakeToken(sh shape, seed uint64) string {
	if sh.body&lower == 0 {
		return sh.prefix + fake(capitals, sh.least, seed)
	}
	if len(sh.prefix) <= 2 { // only a body that is plainly random counts
		return sh.prefix + fake("0123456789abcdef", sh.least, seed) + "a1"
	}
	return sh.prefix + fake(mixed, sh.least+8, seed)
}

func pem(edge string) string { return "-----" + edge + " RSA PRIVATE" + " KEY-----" }

func expect(t *testing.T, text, want string) {
	t.Helper()
	if got := Redact(text); got != want {
		t.Errorf("Redact(%q)\n got %q\nwant %q", text, got, want)
	}
	if got := Redact(want); got != want {
		t.Errorf("a second Redact changed %q to %q", want, got)
	}
	if Holds(text) != (text != want) || Holds(want) {
		t.Errorf("Holds disagrees with Redact on %q", text)
	}
}

func TestEveryShapeIsRedactedInPlace(t *testing.T) {
	for _, sh := range shapes {
		for _, around := range []string{"§", "use § here.", "it is §.", `{"a":"x\n§"}`, "(§)", "\x1b[32m§\x1b[0m", "鍵は§です", "https://x.test/?q=§&b=1", "a%20§"} {
			expect(t, strings.Replace(around, "§", fakeToken(sh, 1), 1), strings.Replace(around, "§", mark, 1))
		}
	}
}

func TestValuesAreRedacted(t *testing.T) {
	long, body := fake(mixed, 32, 2), fake(mixed, 64, 3)
	for value, texts := range map[string][]string{
		"hunter2": {
			"the password is §", "The password is §, thanks", "password for the admin user is §", "set the password to § and retry", "Password: §",
			"the password is `§`", `my password is "§" ok`, "log in with password § please", "**Password:** §", "**Password**: §",
			"DB_PASSWORD=§ make", "export PGPASSWORD='§'", "db_pass = §", `{"password": "§", "a": 1}`, `{\"password\":\"§\"}`, "password: § # old", "password: §\r\nuser: a",
			`password := "§"`, `'password' => '§',`, `env["API_TOKEN"] = "§"`, "<password>§</password>", "Server=a;Password=§;Db=b", "User=a;Pwd=§;",
			"app --password § --user a", "app --password=§", "app --token §", "-Ddb.password=§", "curl -s -u admin:§ https://x.test", "curl -s \\\n --user 'admin:§'", "curl --user=a:§",
			"mysql -u root -p§ db", "sshpass -p § ssh a", "docker login -u a -p §", "redis-cli -a §",
			"postgres://app:§@db:5432/x", "redis://:§@db", "https://x.test/a?password=§&b=1", "https://x.test/a?b=1&access_token=§#top", "root:§@tcp(db)/x",
			"machine x.test login a password §", "Authorization: Basic §", "密码 password：§",
			"CREATE ROLE app LOGIN PASSWORD '§';", "alter user a with password '§' valid until 'x'", "CREATE USER a IDENTIFIED BY '§'", "create user a identified with caching_sha2_password by '§';",
			"CREATE USER a IDENTIFIED BY §;", "SET x = PASSWORD('§')", `u.setPassword("§")`, `psql -c "ALTER USER a PASSWORD '§'"`,
			"- name: DB_PASSWORD\n  value: §", `{"name":"DB_PASSWORD","value":"§"}`, `{\"Name\": \"API_TOKEN\",\n \"Value\": \"§\"}`, `<add key="DbPassword" value="§"/>`,
			"<name>db.password</name>\n<value>§</value>", "ParameterKey=DbPassword,ParameterValue=§", "set --name DB_PASSWORD --value § --a", "['name' => 'password', 'value' => '§']",
			"define('DB_PASSWORD', '§');", `os.Setenv("API_TOKEN", "§")`, `f(ctx, "password", "§")`, `Header.Set("Authorization", "Basic §")`,
			"the password for the staging admin account is §", "I changed the password for the admin to §", "the password in staging is §", "pw: §", "DB_PW=§", "the pw is §", "the DB_PASS is §",
			"creds: admin:§", "the credentials are a@x.test / §", "login with admin / §", "conn.login('bob', '§')", `get(u, auth=("bob","§"))`, "password:\n§\nthanks", "password: |\n  §",
		},
		"swordfish": {"my password is §.", "password: §", "PASSWORD=§", "password=§", `password = "§"`, "amqp://a:§@b", "--password §",
			"ALTER USER a WITH PASSWORD '§'", "identified by '§';", "define('DB_PASSWORD', '§')", `props.put("db.password", "§")`, `["--password", "§"]`, "- name: DB_PASSWORD\r\n  value: §\r\n"},
		"Winter2026!":                         {"creds: admin/§", "pw: §", "the root password on the new build server in Oslo is §"},
		"correct horse battery staple":        {"passphrase: §", "password: §\nuser: a", "the passphrase is §. Try it", "Server=a;Password=§;Db=b"},
		"my dog has fleas":                    {"Passphrase: §"},
		"AbCdEf123456%2Bxyz":                  {"https://x.test/a?sv=1&sig=§", "https://x.test/a?X-Amz-Signature=§&b=1", "?a=1&amp;sig=§"},
		strings.Repeat("abcdef0123456789", 2): {"https://§@x.test/1"},
		"p@ss/w0rd!":                          {"https://a:§@x.test/b", "password: §", "the password is § now"},
		"correct horse battery":               {`PASSWORD="§"`, `passphrase: '§'`},
		long: {
			"Authorization: Bearer §", `-H "authorization: token §"`, `{"Authorization": "Bearer §"}`, "Authorization: §", "send Bearer § along", "X-Api-Key: §", "apiKey: '§'",
			"STRIPE_KEY=§", "aws_secret_access_key = §", "my api key is §", "the token is §.", "token §", "https://§@x.test/a.git", "//x.test/:_authToken=§", "AccountKey=§;", "?a=1&sig=§",
			"https://hooks.slack" + ".com/services/§", "https://discord" + ".com/api/webhooks/§ is it", "client_secret: §", "SECRET_KEY_BASE=§", "here is the key: §",
		},
		fake("0123456789abcdef", 40, 4):                                                 {"token: §", "API_KEY=§", "MAILGUN_KEY=§", "api_key=§"},
		"sid=" + long + "; theme=dark":                                                  {"Cookie: §", `-H "Set-Cookie: §"`, "curl -b '§'"},
		"eyJ" + long + ".eyJ" + long + ".a-b":                                           {"jwt § expired"},
		"AA" + fake(mixed, 33, 5):                                                       {"bot 123456789:§"},
		pem("BEGIN") + "\n" + body + "\nAb==\n" + pem("END"):                            {"here:\n§\nwhy does it fail?"},
		pem("BEGIN") + `\n` + body + `\n` + pem("END"):                                  {`{"a": "§\n"}`},
		pem("BEGIN") + "\r\nProc-Type: 4,ENCRYPTED\r\n\r\n" + body + "\r\n" + body[:20]: {"§\r\n\r\nwhy does it fail?", "§"},
	} {
		for _, text := range texts {
			expect(t, strings.Replace(text, "§", value, 1), strings.Replace(text, "§", mark, 1))
		}
	}
	expect(t, "AKIA"+fake(capitals, 16, 6)+","+fake(mixed, 20, 7)+"/"+fake(mixed, 19, 8), mark+","+mark)
}

var ordinary = []string{
	"fixed in 3f2a9c1d8e7b6a5f4c3d2e1f0a9b8c7d6e5f4a3b", "session 123e4567-e89b-12d3-a456-426614174000", "key: 123e4567-e89b-12d3-a456-426614174000",
	"cache key: 3f2a9c1d8e7b6a5f4c3d2e1f0a9b8c7d6e5f4a3b", "src/auth/token.go:12: bad", "the token is expired", "the password is wrong.", "the password is hashed with bcrypt",
	"password is required", "token: string", "password: string;", "password: Optional[str] = None", "max_tokens=4096", "TOKEN=$TOKEN", `PASSWORD="${DB_PASSWORD}"`, "key=value",
	"token: ${{ secrets.GITHUB_TOKEN }}", "API_KEY=<your key>", "API_KEY=your-api-key", "API_KEY=", "self.passwd = passwd", "user_pass = '%s:%s'", "GH_TOKEN=github_pat_xxxx", `token := os.Getenv("TOKEN")`, "password=self.password", "login(password=password)",
	"Token: authToken,", "if password == other {", "--- PASS: TestLogin2 (0.01s)", "PWD=/home/a/b", "all tests pass: 42", "tests pass in 20ms", "the --password flag", "--token-file ./t",
	"use a Bearer token here", "Bearer authentication", "Authorization: Bearer $TOKEN", "Authorization: required", "cookie: the banner", "http://localhost:3000/@me", "git@x.test:a/b.git",
	"ssh://git@x.test:22/a", "postgres://app:${PASSWORD}@db", "sk-learn-compatible-estimators-list", "task-runner-configuration-loader-2", "npm_config_registry", "mkdir -p a && docker run mongo -p 27017:27017",
	"private_key: ./keys/a.pem", "starts with " + pem("BEGIN") + " and so on", "Map<PrivateKey, X>", "ssh -i <private key> host", "a < private && b > c", "next_token = 3",
	`grep "TOKEN=" .env`, "id-token: write", "secret: true", "password reset flow", "change password to something else", "Password: passwordHash,", "token = tokens[0]",
	"the token is base64-encoded", "the access token is RS256-signed", "the password is argon2id-hashed now", "the secret is 256-bit", "the password is 8-64 characters", "token: base64url",
	"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:", "- name: DB_PASSWORD\n  value: ${DB_PASSWORD}", `{label: "Password", value: "password"}`, `pick("password", "email")`, `["token", "sha256"]`,
	`the password "reset" page`, "rows are identified by 'id'", "identified by commit 3f2a9c1d", `getpass("Password: ")`, "ALTER USER a PASSWORD '${PW}';", "pw = sync_playwright()",
	"password: must be at least 12 characters", "passphrase: ask the user for it", "the passphrase is stored inside vault", "password:\n  type: string", "password:\nrequired",
	"credentials: 'include'", "credentials: config/prod2.yml", "login: feature/oauth2fix", "auth: localhost:8080", "auth: OIDC / OAuth2", "login with https://x1.test", "signature: func(a int)",
	"ask for a password on the page. The build is v2beta1", "move the password for tests to config/test2.yml", "ssh://continuous-integration-user2@x.test",
}

func TestOrdinaryTextStays(t *testing.T) {
	for _, text := range ordinary {
		expect(t, text, text)
	}
	all := strings.Join(ordinary, "\n")
	if n := testing.AllocsPerRun(5, func() { Redact(all) }); n != 0 {
		t.Errorf("clean text took %v allocations", n)
	}
}

func TestPrivateTextIsRemoved(t *testing.T) {
	for text, want := range map[string]string{
		"a <private>b</private> c":                      "a  c",
		"a <PRIVATE>b\nb</Private >c":                   "a c",
		"a <private>b":                                  "a ",
		"a<private>b<private>c</private>d</private>e":   "ae",
		`a<private why="x">b</private>c<private>d`:      "ac",
		"a<private note>b</private>c":                   "ac",
		"a< private >b</ private>c":                     "ac",
		"a</private>b":                                  "a</private>b",
		"<pri<private>a</private>vate>b":                "",
		"password=hun<private>a</private>ter2":          "password=" + mark,
		"List<Private> a <private>b</private> c":        "List<Private> a  c",
		"a<Private> b</Private>c":                       "ac",
		"a<Private>b":                                   "a",
		"a <Private> b":                                 "a ",
		"<private>a List<Private> b</private>c":         "c",
		"a<private key>b</private>c":                    "ac",
		"use <private key for staging>a</private> then": "use  then",
	} {
		expect(t, text, want)
	}
}

func TestIsDump(t *testing.T) {
	key, body := fakeToken(shapes[0], 1), fake(mixed, 64, 2)
	for text, want := range map[string]bool{
		"why?\n```\n# app\nPORT=80\nAPI_KEY=" + key + "\n\nDB_PASSWORD=hunter2\n```":                             true,
		"\uFEFFexport A_TOKEN=abc123\r\nexport B_SECRET=def456\r\n":                                              true,
		"SHELL=/bin/sh\nHOME=/a\nLANG=C\nUSER=a\nX=" + key:                                                       true,
		"[default]\naws_access_key_id = AKIA" + fake(capitals, 16, 1) + "\naws_secret_access_key = " + body:      true,
		"{\n \"private_key_id\": \"" + body + "\",\n \"private_key\": \"" + pem("BEGIN") + `\n` + body + "\"\n}": true,
		"db:\n  password: hunter2\napi:\n  token: " + key:                                                        true,
		"     1→A_TOKEN=abc123\n     2→B_SECRET=def456":                                                          true,
		"use this key:\nAPI_KEY=" + key + "\nand go on":                                                          false,
		"my key\n" + pem("BEGIN") + "\n" + body + "\n" + body + "==\n" + pem("END"):                              false,
		"A=1\nB=2\nC=3\nD=4\nE=5\nF=6":                                                                           false,
		"API_KEY=\nDB_PASSWORD=<password>\nTOKEN=$X":                                                             false,
		"old: the key " + key + " failed\nnew: the key " + key + " works":                                        false,
		"see\n<private>\nA_TOKEN=abc123\nB_SECRET=def456\n</private>":                                            false,
		"A_TOKEN=" + mark + "\nB_SECRET=" + mark:                                                                 false,
	} {
		if IsDump(text) != want {
			t.Errorf("IsDump(%q) = %v", text, !want)
		}
	}
}

func checkSettled(t interface{ Fatalf(string, ...any) }, text string) {
	got := Redact(text)
	if !utf8.ValidString(got) || Redact(got) != got || Holds(got) || IsDump(got) {
		t.Fatalf("Redact(%q) = %q is not settled", text, got)
	}
	if utf8.ValidString(text) && Holds(text) != (got != text) {
		t.Fatalf("Holds(%q) disagrees with Redact", text)
	}
}

func TestAnyTextSettles(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"password", "TOKEN", "Cookie", "Authorization", "Bearer", "curl", "-u", "--", "=", ":", " ", " is ", "\n", `"`, "'", `\`, "://", "@", "/", "é", "\xff",
		"<private>", "</private>", "<", mark, "hunter2", "a", "value", ",", "(", ";", ">", "pw", "creds", "IDENTIFIED BY ", "passphrase", " for ", " to ", pem("BEGIN"), pem("END"), fakeToken(shapes[0], 1),
	})
	rapid.Check(t, func(t *rapid.T) { checkSettled(t, strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")) })
}

func TestATokenNeverSurvivesAndItsNeighboursDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		token := fakeToken(rapid.SampledFrom(shapes[:]).Draw(t, "shape"), rapid.Uint64().Draw(t, "seed"))
		before, after := rapid.SampledFrom(ordinary).Draw(t, "before"), rapid.SampledFrom(ordinary).Draw(t, "after")
		if got, want := Redact(before+"\n"+token+"\n"+after), before+"\n"+mark+"\n"+after; got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func FuzzRedact(f *testing.F) {
	for _, text := range append([]string{"curl -u a:b http://a:b@c?token=d", `"password": "a\"b"`, pem("BEGIN") + "\n" + mixed, "<private a=b>"}, ordinary...) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkSettled(t, text) })
}

// Each of these makes a rule read ahead and give up, again and again; the rate must not fall with the size.
func BenchmarkRepeatedAnnouncements(b *testing.B) {
	for _, piece := range []string{"token=", "token=$", "sk-", "a://", "a:", "<private ", pem("BEGIN") + " ", "Bearer ", "password is ", "eyJ.", "curl -u", "password=\"<",
		"password for to ", "passphrase: a1 ", `"token",`, "login ", "creds:a:b@", "creds:a/1", "pw\n", "password:\n", "identified with ",
		"password,a\n", "|token", "sentry=a:", "kind: Secret a: ", "aaaaaaaaaaaaaa.", "a~", "密码", "echo ", "use as password ", "List<Private>"} {
		text := strings.Repeat(piece, 1<<20/len(piece))
		b.Run(piece, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Redact(text)
			}
		})
	}
}
