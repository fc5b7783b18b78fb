package tracking

type Status string

const (
	AtDepot   Status = "at-depot"
	Delivered Status = "delivered"
)
