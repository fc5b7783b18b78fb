package slug

import "testing"

func TestEncode(t *testing.T) {
	if actual := Encode(35); actual != "z" {
		t.Fatalf("actual = %v", actual)
	}
}
