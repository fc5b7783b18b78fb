AllCops:
  NewCops: enable
