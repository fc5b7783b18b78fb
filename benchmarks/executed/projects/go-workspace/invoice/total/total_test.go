package total

import "testing"

func TestCompute(t *testing.T) {
	if actual := Compute(100, 3); actual != 360 {
		t.Fatalf("actual = %v", actual)
	}
}
