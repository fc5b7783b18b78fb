package main

import "github.com/gin-gonic/gin"

func main() {
	r := gin.Default()
	r.GET("/track/:id", func(c *gin.Context) { c.Redirect(302, "/parcels/"+c.Param("id")) })
	_ = r.Run()
}
