package rundir

import "testing"

// parquet-go 0.32.1 stored "" for the NULLs after a run of values that was as long as its offset in the batch.
func TestAnEmptyOptionalTextIsAlwaysNull(t *testing.T) {
	type written struct {
		Text string `parquet:"text,optional"`
	}
	type stored struct {
		Text *string `parquet:"text,optional"`
	}
	dir, err := Create(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	// Each block of 64 rows starts with the bits of its number.
	rows := make([]written, 256*64)
	for i := range rows {
		if i/64>>(i%64)&1 == 1 {
			rows[i].Text = "x"
		}
	}
	if err := WriteRows(dir, "t.parquet", rows); err != nil {
		t.Fatal(err)
	}
	back, err := ReadRows[stored](dir, "t.parquet")
	if err != nil || len(back) != len(rows) {
		t.Fatalf("got %d rows, %v", len(back), err)
	}
	for i, row := range back {
		if (row.Text == nil) != (rows[i].Text == "") {
			t.Fatalf("row %d holds %q, and its NULL is %v", i, rows[i].Text, row.Text == nil)
		}
	}
}
