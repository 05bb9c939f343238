package e2e_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolcanary/internal/util/tree"
)

func readAction(t *testing.T) *tree.Node {
	t.Helper()
	action, err := tree.ReadFile("../action.yml")
	if err != nil {
		t.Fatal(err)
	}
	return action
}

// actionStep runs the step of action.yml that ends in word, as a runner would. given has the values of its expressions.
func (p *project) actionStep(status int, word string, given map[string]string, env ...string) (log, summary string) {
	p.Helper()
	action, temp := readAction(p.T), p.TempDir()
	source, err := filepath.Abs("..")
	p.check(err)
	runner := &project{T: p.T, dir: p.dir, env: append([]string{
		"GITHUB_ACTION_PATH=" + source, "RUNNER_TEMP=" + temp, "GITHUB_PATH=" + temp + "/path", "GITHUB_OUTPUT=" + temp + "/summary", "GITHUB_STEP_SUMMARY=" + temp + "/summary",
	}, env...)}
	for _, step := range action.Get("runs").Get("steps").Items {
		script := step.Get("run").Str()
		if strings.Contains(script, "${{") {
			p.Errorf("an expression is pasted into the script %s", script)
		}
		if !strings.HasSuffix(script, " "+word) {
			continue
		}
		for _, variable := range cmp.Or(step.Get("env"), tree.NewObject()).Fields {
			name := strings.Trim(variable.Value.Str(), "${} ")
			runner.env = append(runner.env, variable.Key+"="+cmp.Or(given[name], action.Get("inputs").Get(strings.TrimPrefix(name, "inputs.")).Get("default").Str()))
		}
		out := runner.exec(status, "bash", "-eo", "pipefail", "-c", script)
		written, _ := os.ReadFile(temp + "/summary")
		return out.stdout + out.stderr, string(written)
	}
	p.Fatalf("no step runs %s", word)
	return "", ""
}

func (p *project) git(args ...string) string {
	p.Helper()
	return strings.TrimSpace(p.exec(0, append([]string{"git", "-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false", "-c", "maintenance.auto=false"}, args...)...).stdout)
}

func TestTheActionGatesPullRequestsAndTestsPushes(t *testing.T) {
	t.Parallel()
	origin := newProject(t, map[string]string{"README.md": "A shop."})
	origin.git("init", "-b", "main")
	origin.git("config", "uploadpack.allowAnySHA1InWant", "true") // as on GitHub
	commit := func() {
		origin.git("add", ".")
		origin.git("commit", "-m", "A change")
	}
	commit()
	merge := func(change func()) (target string) {
		target = origin.git("rev-parse", "HEAD")
		origin.git("checkout", "-B", "change")
		change()
		commit()
		origin.git("checkout", "main")
		origin.git("merge", "--no-ff", "-m", "A merge", "change")
		return target
	}
	// Each job has a checkout of one commit, as actions/checkout makes.
	job := func(status int, event string, given map[string]string) (log, summary string) {
		p := newProject(t, nil)
		p.git("clone", "--depth=1", "file://"+origin.dir, ".")
		given["inputs.config"] = cmp.Or(given["inputs.config"], "my evals/toolcanary.yaml")
		log, summary = p.actionStep(status, "run", given, "GITHUB_EVENT_NAME="+event, "GITHUB_SHA="+p.git("rev-parse", "HEAD"))
		if left := p.git("status", "--short"); status < 2 && left != "?? runs/" || strings.Contains(p.git("worktree", "list"), "\n") {
			t.Errorf("the job left a worktree, or %s", left)
		}
		return log, summary
	}
	const target = "github.event.pull_request.base.sha"

	empty := merge(func() { origin.copy("../examples/gate", "my evals") })
	job(1, "pull_request", map[string]string{target: empty})
	_, summary := job(0, "pull_request", map[string]string{target: empty, "inputs.min-accuracy": "0.95"})
	origin.wantText(summary, "## Passed", "Nothing was compared")

	good := merge(func() { origin.write("my evals/tools.yaml", origin.read("my evals/tools-with-voucher.yaml")) })
	_, summary = job(1, "pull_request", map[string]string{target: empty}) // the event's base is out of date
	origin.wantText(summary, "not safe to ship", "issue_voucher")
	job(0, "push", map[string]string{"inputs.base": empty, "inputs.min-accuracy": "0.9"})
	job(1, "push", map[string]string{"inputs.base": good, "inputs.min-accuracy": "0.9"})

	for event, base := range map[string]string{"pull_request_target": good, "pull_request_review": origin.git("rev-parse", "HEAD")} {
		log, _ := job(2, event, map[string]string{target: base})
		origin.wantText(log, "the checkout is the pull request's target")
	}

	log, summary := job(1, "push", map[string]string{})
	origin.wantText(log, "::stop-commands::", "FAILED on bm25")
	origin.wantText(summary, "refund-damaged")
	job(0, "pull_request", map[string]string{target: good, "inputs.verb": "test", "inputs.min-accuracy": "0.9"})
	job(1, "push", map[string]string{"inputs.flags": "--seeds 1\n--cases refund-*"})
	for input, message := range map[string]string{"flags": `"$(false)"`, "verb": "Give test, gate or auto", "config": "there is no", "base": "cannot be fetched"} {
		log, _ = job(2, "push", map[string]string{"inputs." + input: map[bool]string{true: "--cases "}[input == "flags"] + "$(false)"})
		origin.wantText(log, message)
	}
	log, _ = job(2, "push", map[string]string{"inputs.verb": "gate"})
	origin.wantText(log, "gate needs a pull request")
}
