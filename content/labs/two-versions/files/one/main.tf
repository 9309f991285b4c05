resource "random_pet" "site" {
  length = 3
}

resource "random_string" "legacy" {
  length  = 16
  special = false
}

resource "random_id" "ticket" {
  byte_length = 8
}
