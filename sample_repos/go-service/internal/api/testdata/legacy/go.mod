module example.com/legacy

go 1.16

require github.com/labstack/echo/v4 v4.13.3
