package page

import (
	"strings"
	"testing"
)

var exported = Table{
	Caption: "50% of ρ", Head: []string{"Model", "=Rate", "Bootstrap", "Words"},
	Rows: [][]Cell{
		{{Model: "@m"}, {Text: "−2.0", Value: new(-0.02), Lower: new(-0.5), Upper: new(1e-7), Note: "+1 to 2"}, {Text: "1–2", Lower: new(1.0), Upper: new(2e6)}, {Text: "-1"}},
		{{Text: "[a]"}, {Text: Dash}, {Text: Dash}, {Text: "\\input{x} & $_#^~ --\n\n%"}},
		{{Text: "short"}},
	},
}

func labelledModel(model string) string { return model + " (baseline)" }

func TestCSVKeepsTextAsTextAndNumbersAsNumbers(t *testing.T) {
	const want = `Model,'=Rate,'=Rate lower,'=Rate upper,'=Rate note,Bootstrap lower,Bootstrap upper,Words
'@m (baseline),-0.02,-0.5,1e-07,'+1 to 2,1,2000000,'-1
[a],,,,,,,"\input{x} & $_#^~ --

%"
short,,,,,,,
`
	if got := CSV(exported, labelledModel); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestLaTeXKeepsTextAsText(t *testing.T) {
	got := LaTeX(exported, labelledModel)
	for _, want := range []string{
		`\caption{50\% of $\rho$}`, `\begin{tabular}{lrrl}`,
		`@m (baseline) & \begin{tabular}[t]{@{}r@{}}$-$2.0\\{\scriptsize +1 to 2}\end{tabular} & 1--2 & -1 \\`,
		`{[}a{]} & --- & --- & \textbackslash{}input\{x\} \& \$\_\#\textasciicircum{}\textasciitilde{} -{}-{} \% \\`,
		`short &  &  &  \\`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in:\n%s", want, got)
		}
	}
}
