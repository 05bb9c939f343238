package generate

import (
	"toolcanary/internal/plan"
	"toolcanary/internal/property"
)

// checkProperties refuses now what verify would refuse only after every trial has run.
func (in *inputs) checkProperties(setup *plan.Setup) error {
	properties, err := setup.Compile(in.Properties...)
	if err != nil {
		return err
	}
	tools := property.Tools{}
	for _, entry := range setup.Pool.Tools {
		tools[entry.Name] = entry.Schema
	}
	return property.CheckNames(properties, tools)
}
