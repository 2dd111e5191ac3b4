package secret

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// foreignLabels name a secret with letters outside ASCII. The others are among the endings.
var foreignLabels = [...]struct {
	text  string
	label label
}{
	{"contraseña", passwordLabel}, {"lösenord", passwordLabel}, {"hasło", passwordLabel}, {"şifre", passwordLabel},
	{"jelszó", passwordLabel}, {"mật khẩu", passwordLabel}, {"парол", passwordLabel}, {"κωδικός", passwordLabel},
	{"密码", passwordLabel}, {"密碼", passwordLabel}, {"口令", passwordLabel}, {"パスワード", passwordLabel},
	{"비밀번호", passwordLabel}, {"암호", passwordLabel}, {"पासवर्ड", passwordLabel},
	{"รหัสผ่าน", passwordLabel},
	{"كلمة المرور", passwordLabel}, {"كلمة السر", passwordLabel}, {"סיסמה", passwordLabel},
	{"токен", tokenLabel}, {"секрет", tokenLabel}, {"密钥", tokenLabel}, {"秘钥", tokenLabel}, {"金鑰", tokenLabel},
	{"令牌", tokenLabel}, {"トークン", tokenLabel}, {"シークレット", tokenLabel}, {"토큰", tokenLabel},
	{"ключ", weakLabel}, {"schlüssel", weakLabel}, {"clé ", weakLabel}, {"キー", weakLabel}, {"키", weakLabel},
}

// firstForeign is where the first letter outside ASCII stands in a label.
func firstForeign(label string) int {
	return strings.IndexFunc(label, func(r rune) bool { return r >= utf8.RuneSelf })
}

// afterForeignLabel finds the secret of a label whose first letter outside ASCII is at text[i].
func afterForeignLabel(text string, i int) span {
	for _, l := range foreignLabels {
		start := i - firstForeign(l.text)
		if start < 0 || !hasPrefixFold(text[start:], l.text) {
			continue
		}
		end := start + len(l.text)
		r, size := runeAt(text, end)
		if unicode.Is(unicode.Cyrillic, r) { // its case ending
			end += size
		}
		sign := skip(text, end, quote|blank)
		from := skip(text, sign+separator(text[sign:]), blank)
		if from > sign && at(text, skip(text, from, dotted|quote)) < utf8.RuneSelf {
			found := value(text, from, l.text, l.label, inCode)
			if found.found() {
				return found
			}
		}
		found := nearby(text, end, l.label)
		if found.found() {
			return found
		}
		return withoutVerb(text, skip(text, end, blank), l.text, l.label)
	}
	return span{}
}
