tables:
  orders:
    created-at: created_at
