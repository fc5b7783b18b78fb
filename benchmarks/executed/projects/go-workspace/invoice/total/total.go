// Package total sums invoices.
package total

import "example.com/ledger/money"

// Compute returns the price of count items, with tax.
func Compute(cents, count int) int {
	return money.AddTax(cents*count, 20)
}
