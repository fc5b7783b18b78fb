module example.com/ledger/invoice

go 1.22
