FROM golang:1.23
WORKDIR /src
COPY . .
RUN go build -o /parcels ./cmd/parcels
ENTRYPOINT ["/parcels"]
