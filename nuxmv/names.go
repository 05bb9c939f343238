package nuxmv

import (
	"toolcanary/internal/property"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/tree"
)

// checkNames knows the tools of the pool and, since foreign traces have no pool, any that was called or listed.
// With neither a pool nor a list, a tool that was never called may be real, so it is let through and the verdict warns of it.
func checkNames(dir *rundir.Dir, properties []property.Property) error {
	pooled, err := table.Tools.Read(dir)
	tools := property.Tools{}
	for _, tool := range pooled {
		tools[tool.Name] = tree.Raw(tool.Schema)
	}
	if err != nil || property.CheckNames(properties, tools) == nil {
		return err
	}
	type toolRow struct {
		Tool string `parquet:"tool"`
	}
	for call, err := range rundir.Rows[toolRow](dir, table.Calls.File()) {
		if err != nil {
			return err
		}
		if _, known := tools[call.Tool]; !known {
			tools[call.Tool] = ""
		}
	}
	if property.CheckNames(properties, tools) == nil {
		return nil
	}
	if unlisted, err := addListedTools(dir, tools); err != nil || unlisted && len(pooled) == 0 {
		return err
	}
	return property.CheckNames(properties, tools)
}
