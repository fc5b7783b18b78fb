//go:build integration

package store

import "testing"

func TestBuildPath(t *testing.T) {
	if actual := BuildPath("ab"); actual != "links/a/ab" {
		t.Fatalf("actual = %v", actual)
	}
}
