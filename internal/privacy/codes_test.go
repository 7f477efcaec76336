package privacy_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joey/internal/fault/faulttest"
	"joey/internal/privacy"
	"joey/internal/proptest"
)

var standIn = regexp.MustCompile(`\[hidden code \w{8}\]`)

// bracketed masks a text, and writes each code that it finds again in «».
func bracketed(t testing.TB, text string) string {
	codes := privacy.NewCodes()
	codes.Mask("Sender", false, &text)
	return standIn.ReplaceAllStringFunc(text, func(id string) string {
		code, err := codes.Find(id)
		faulttest.OK(t, err)
		return "«" + code.Value + "»"
	})
}

func TestWhatIsMasked(t *testing.T) {
	for _, want := range []string{
		"Your verification code is «482913». It expires in 10 minutes.",
		"«G-482913» is your Google verification code.",
		"Your code: «482-913». Don't share it. Tap v.example.com/«482913»",
		"Use «4829» to log in",
		"«482 913» is your code",
		"Code: «4 8 2 9 1 3»",
		"<#> «48291376» is your OTP for a payment of $1250.00 on 2027-01-04",
		"Steam Guard code: «R7K2M»",
		"Your code is «QXZWP»",
		"Ihre TAN lautet «918273» für 1500 EUR",
		"Ваш код: «5521»",
		"【银行】验证码«482913»，5分钟内有效，金额1000元。",
		"您的动态密码为：«４８２９１３»",
		"رمز التحقق «٤٨٢٩١٣»",
		"認証番号は«4829»です",
		"«482913»",
		"«4829»",
		"Enter «482913» in the app.",
		"Your code is «482913»\n\n@example.com #«482913»",
		"Sign in here: https://example.com/«m/abcdefXYZ?t=k»",
		"Your code is «4829», or open https://example.com/«c/4829»",
		"Your code is «482913». Questions? Call +12025550100",
		"验证码«4829»,15分钟内有效", "OTP «482913» INR 2500.00 at the shop", "Код «4829» ₽1500 оплата", "認証コード：«482913» 年齢確認に使用します",
		"«G-482913» என்பது உங்கள் குறியீடு.", "Mã xác thực của bạn là «4829»", "Din engångskod är «4829»", "ŞİFRENİZ: «48291»", "Hasło jednorazowe: «48291376»",
		"رمز التحقق «٤٨٢ ٩١٣» لا تشاركه", "Your code is «482.913»", "Your code is «482–913»", "Your «OTP4829» is valid", "Enter «4829» to confirm",
		"«QXZ-WPT» is your confirmation code", "Your login code is «abcd-efgh-ijk»", "Your confirmation code is «qwxzptrk».", "Ihr Code lautet «QXZWP»",
		"Your temporary password is «Xk#9!pQ2»", "Reset your password: example.com/«1aBcDeFg»", "Tap to get back into your account: https://example.com/«XyZabc»",
		"Your code is valid until 10am on the 21st: «4829», for Rs.1500 or 1500 kr",
		// None of these is a code.
		"Dinner is at 19:30. Can you bring bread?",
		"Your parcel 1Z999AA10123456784 arrives tomorrow: https://example.com/track/55512",
		"Call me on 202 555 0100 after 1800",
		"That will be £125000, due 2027-01-04",
		"Reminder: your check-up is on Tuesday at 10:30. Reply C to confirm.",
		"The design in room 1204 is at https://example.com/a1", "My postcode is SW1A 1AA", "我的新号码是 138 0013 8000，码头见",
		"The dress code is smart, see you at 8",
	} {
		if got := bracketed(t, strings.NewReplacer("«", "", "»", "").Replace(want)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAServicesNumberIsSuspectInAnyLanguage(t *testing.T) {
	for automated, masked := range map[bool]int{true: 1, false: 0} {
		text := "Nambari yako ni 4829, kwa $1500"
		if privacy.NewCodes().Mask("Sender", automated, &text); len(standIn.FindAllString(text, -1)) != masked {
			t.Errorf("automated %t: got %q", automated, text)
		}
	}
}

func TestATitleCanAnnounceTheCodeInTheText(t *testing.T) {
	title, text := "Your sign-in code", "It is 4829"
	privacy.NewCodes().Mask("com.example", false, &title, &text)
	if title != "Your sign-in code" || !standIn.MatchString(text) {
		t.Errorf("got %q and %q", title, text)
	}
}

func TestAnAnnouncedCodeNeverGetsThrough(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		code := rapid.StringMatching(`[0-9]{4,8}`).Draw(t, "code")
		text := fmt.Sprintf(rapid.SampledFrom([]string{"Your code is %s.", "%s is your PIN", "验证码%s，勿泄露", "OTP:%s", "(%s) verify", "code '%s'"}).Draw(t, "form"), code)
		text = rapid.StringMatching(`([a-z]{1,8}[ \n]){0,5}`).Draw(t, "before") + text + rapid.StringMatching(`( [a-z0-9]{1,3}){0,4}`).Draw(t, "after")
		privacy.NewCodes().Mask("Sender", false, &text)
		if strings.Contains(standIn.ReplaceAllString(text, ""), code) {
			t.Fatalf("got %q", text)
		}
	})
}

func TestStandInsAreStableAndBounded(t *testing.T) {
	codes := privacy.NewCodes()
	mask := func(n int) string {
		text := fmt.Sprint("code ", 100000+n)
		codes.Mask("Bank", false, &text)
		return standIn.FindString(text)
	}
	first, elsewhere := mask(0), "code 100000"
	privacy.NewCodes().Mask("Bank", false, &elsewhere)
	if mask(0) != first || strings.Contains(elsewhere, first) {
		t.Errorf("%s became %s, and is %s after a restart", first, mask(0), elsewhere)
	}
	if code, err := codes.Find(first); err != nil || code.From != "Bank" || code.Context != "code "+first {
		t.Errorf("got %+v, %v", code, err)
	}
	for n := range 500 {
		mask(n + 1)
	}
	_, err := codes.Find(first)
	faulttest.Want(t, err, "no_such_code")
}
