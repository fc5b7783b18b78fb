package main

import (
	"fmt"

	"example.com/shortlink/internal/slug"
	"example.com/shortlink/internal/store"
)

func main() {
	fmt.Println(store.BuildPath(slug.Encode(1295)))
}
