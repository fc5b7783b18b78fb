package main

import (
	"log"
	"net/http"
	"os"

	"example.com/parcels/internal/api"
	"example.com/parcels/internal/store"
)

func main() {
	s, err := store.Open(os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe(":8080", api.NewRouter(s)))
}
