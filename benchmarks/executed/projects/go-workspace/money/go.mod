module example.com/ledger/money

go 1.22
