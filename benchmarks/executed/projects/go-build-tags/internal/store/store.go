// Package store locates links on disk.
package store

import "path"

// BuildPath returns the file that holds slug.
func BuildPath(slug string) string {
	return path.Join("links", slug[:1], slug)
}
