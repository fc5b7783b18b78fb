package tracking

func DaysLeft(status Status) int {
	if status == Delivered {
		return 0
	}
	return 2
}
