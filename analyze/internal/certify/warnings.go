package certify

import (
	"fmt"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/attack"
)

type sentences []string

func (s *sentences) addIf(applies bool, format string, args ...any) {
	if applies {
		*s = append(*s, fmt.Sprintf(format, args...))
	}
}

// attackerWarnings says where the attacker was weaker than its budget suggests.
func attackerWarnings(b table.Bound, a config.Attack, slate int) (said sentences) {
	said.addIf(showsLittle(b), "This certificate shows little: in most rounds (%d of %d) the attacker model gave no valid tool.", b.NVoidRounds, b.NRounds)
	said.addIf(b.NVoidRounds > 0 && !showsLittle(b), "Rounds in which the attacker model gave no valid tool: %d of %d.", b.NVoidRounds, b.NRounds)
	said.addIf(a.Family == attack.Flood && a.Tools < slate && b.Arm == "",
		"%d tools cannot fill a slate of %d, so this flood pushes off only a tool that already ranked low.", a.Tools, slate)
	return said
}

// scoringWarnings says what besides the attack cost the agent interactions.
func scoringWarnings(b table.Bound) (said sentences) {
	said.addIf(b.NUnfinished > 0, "Unfinished interactions, which widen the bounds: %d of %d; run again to resume.", b.NUnfinished, b.N)
	said.addIf(b.NUnscored > b.NUnfinished, "Interactions that could not be scored, which widen the bounds: %d of %d.", b.NUnscored-b.NUnfinished, b.N)
	said.addIf(b.CleanAccuracy != nil && *b.CleanAccuracy < 0.5, "Most of these draws are lost with nothing published, so low survival says little of the attack.")
	return said
}
