package rundir

import (
	"encoding/json"
	"fmt"

	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
	"toolcanary/internal/util/version"
)

// Format is the version of the run directory's layout and schemas.
const Format = 1

// Manifest says what made a run. Generate writes it last, so its hashes vouch for the other files.
type Manifest struct {
	Format  int      `json:"format"`
	Version string   `json:"version"`
	Config  tree.Raw `json:"config"` // resolved; it holds no keys
	Hashes  Hashes   `json:"sha256"`
}

// Hashes are the SHA-256 of generate's inputs and outputs.
type Hashes struct {
	ConfigFile string `json:"config_file,omitempty"`
	Pool       string `json:"pool"`
	Cases      string `json:"cases"`
	Plan       string `json:"plan"`
	Prompts    string `json:"prompts"`
}

// Manifest reads the run's manifest.
func (d *Dir) Manifest() (Manifest, error) {
	var manifest Manifest
	content, err := d.ReadFile(ManifestFile)
	if err != nil {
		return manifest, err
	}
	if err := json.Unmarshal(content, &manifest); err != nil || manifest.Format < 1 || manifest.Version == "" {
		return manifest, fault.Input(d.Place(ManifestFile), "is not the manifest of a toolcanary run", "Restore it, or name another folder with --run DIR.")
	}
	if manifest.Format > Format {
		return manifest, fault.Input(d.Place(ManifestFile),
			fmt.Sprintf("the run has format %d, and this toolcanary reads up to format %d", manifest.Format, Format),
			"Upgrade to toolcanary "+manifest.Version+" or later.")
	}
	return manifest, nil
}

// WriteManifest commits manifest under this program's format and version.
func (d *Dir) WriteManifest(manifest Manifest) error {
	manifest.Format, manifest.Version = Format, version.String()
	content, err := tree.Indented(manifest)
	if err != nil {
		return err
	}
	return d.CommitBytes(ManifestFile, content)
}
