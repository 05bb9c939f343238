//go:build interop

package stats

import (
	"encoding/json"
	"math"
	"os/exec"
	"testing"
)

const everyKappa = `
import itertools, json, math, warnings
from sklearn.metrics import cohen_kappa_score
warnings.simplefilter("ignore")
rows = []
for both, first, second, neither in itertools.product([0, 1, 4, 37], repeat=4):
    a = [1] * (both + first) + [0] * (second + neither)
    b = [1] * both + [0] * first + [1] * second + [0] * neither
    kappa = cohen_kappa_score(a, b, labels=[0, 1]) if a else math.nan
    rows.append({"n": len(a), "both": both, "first": first, "second": second, "kappa": None if math.isnan(kappa) else kappa})
print(json.dumps(rows))
`

func TestInteropKappa(t *testing.T) {
	output, err := exec.CommandContext(t.Context(), "python3", "-c", everyKappa).Output()
	var rows []struct {
		N, Both, First, Second int64
		Kappa                  *float64
	}
	if err != nil || json.Unmarshal(output, &rows) != nil || len(rows) != 256 {
		t.Fatalf("scikit-learn gave %d tables: %v", len(rows), err)
	}
	for _, row := range rows {
		got, defined := Kappa(row.N, row.Both, row.First, row.Second)
		if defined != (row.Kappa != nil) || defined && math.Abs(got-*row.Kappa) > 1e-12 {
			t.Errorf("%+v: got %v, defined %v", row, got, defined)
		}
	}
}
