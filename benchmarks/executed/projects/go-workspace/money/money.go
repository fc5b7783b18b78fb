// Package money computes with amounts in cents.
package money

// AddTax returns cents increased by percent.
func AddTax(cents, percent int) int {
	return cents + cents*percent/100
}
