package money

import "testing"

func TestAddTax(t *testing.T) {
	if actual := AddTax(200, 10); actual != 220 {
		t.Fatalf("actual = %v", actual)
	}
}
