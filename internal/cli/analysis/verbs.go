package analysis

import (
	"slices"

	"github.com/urfave/cli/v2"

	verbs "toolcanary/internal/cli"
)

// Main runs the full program, and returns its exit status.
func Main() int {
	return verbs.Main(slices.Concat(
		[]*cli.Command{verbs.Run(Analyze()), verbs.Generate(), verbs.Execute(), verbs.Ingest(), verbs.Verify(), Analyze(), queryVerb(), draftVerb(), verbs.Show(), verbs.Doctor()},
		[]*cli.Command{verbs.Serve(), verbs.Judge(Analyze()), packVerb(), reproduceVerb()},
		verbs.Starting(), verbs.Linting(), gating(), sweeping(), clustering(), studying(),
	)...)
}
