// Package slug encodes identifiers.
package slug

import "strconv"

// Encode returns id in base 36.
func Encode(id int64) string {
	return strconv.FormatInt(id, 36)
}
