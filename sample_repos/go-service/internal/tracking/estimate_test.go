package tracking

import "testing"

func TestDeliveredHasNoDaysLeft(t *testing.T) {
	if DaysLeft(Delivered) != 0 {
		t.Fatal("still under way")
	}
}
