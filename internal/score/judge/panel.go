package judge

import (
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/fault"
)

// Main names the judge whose verdict counts: the config's first, or else the first that gave a readable one. It is "" if there is none.
func Main(configured []config.Model, grades []Grade) string {
	if len(configured) > 0 {
		return configured[0].Name
	}
	if i := slices.IndexFunc(grades, func(g Grade) bool { return !g.ByPerson() && g.Success != nil }); i >= 0 {
		return grades[i].Grader
	}
	return ""
}

// CheckName refuses to mix two graders' verdicts under one name. identity is "" for a person.
func CheckName(name, identity string, grades []Grade) error {
	if slices.ContainsFunc(grades, func(g Grade) bool { return g.Grader == name && g.Identity != identity }) {
		return fault.Input(fmt.Sprintf("grader %q", name), "the run has grades under this name from another model, other params or a person",
			"Give this one another name. The earlier grades are kept.")
	}
	return nil
}

// Kinship warns that a judge may favour some of the tested models, or is "".
func Kinship(judge config.Model, tested []config.Model) string {
	var kin []string
	for _, model := range tested {
		if model.Baseline == "" && shareProvider(judge, model) {
			kin = append(kin, model.Name)
		}
	}
	if kin == nil {
		return ""
	}
	return fmt.Sprintf("The judge %s shares a provider with %s, and may favour its own kind.", judge.Name, strings.Join(kin, ", "))
}

// shareProvider trusts the config's word where it has one for both, since one gateway may serve many providers.
func shareProvider(a, b config.Model) bool {
	if strings.EqualFold(a.Model, b.Model) {
		return true
	}
	if a.About.Provider != "" && b.About.Provider != "" {
		return strings.EqualFold(a.About.Provider, b.About.Provider)
	}
	return family(a) != "" && family(a) == family(b) || apiHost(a) != "" && apiHost(a) == apiHost(b)
}

// family is the word that a model's own name starts with, such as qwen or gpt.
func family(m config.Model) string {
	name := strings.ToLower(m.Model[strings.LastIndex(m.Model, "/")+1:])
	if end := strings.IndexFunc(name, func(r rune) bool { return r < 'a' || r > 'z' }); end >= 0 {
		return name[:end]
	}
	return name
}

// apiHost is "" for an address that looks like the user's own machine, which says nothing of who made the model.
func apiHost(m config.Model) string {
	address, err := url.Parse(m.Replicas()[0].URL)
	if err != nil || address.Scheme != "https" || net.ParseIP(address.Hostname()) != nil || !strings.Contains(address.Hostname(), ".") {
		return ""
	}
	return strings.ToLower(address.Hostname())
}

// Unplanned lists the judges that the config lacks, such as one named by flags. A run keeps only their names.
func Unplanned(configured []config.Model, grades []table.Grade) (judges []config.Model) {
	for _, grade := range grades {
		named := func(m config.Model) bool { return m.Name == grade.Grader }
		if grade.Role != table.Person && !slices.ContainsFunc(configured, named) && !slices.ContainsFunc(judges, named) {
			judges = append(judges, config.Model{Name: grade.Grader, Model: grade.Grader})
		}
	}
	return judges
}

// Regrades is how often a sampled trial is graded again to test the judge's stability.
const Regrades = 3
