package ltl

// IsInvariant reports whether f asks the same of every step, and so is broken by one step whatever stands around it.
func (f Formula) IsInvariant() bool {
	return f.op == always && f.paths != somePath && !f.operands[0].hasTemporal()
}
