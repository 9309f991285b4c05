resource "random_pet" "site" {
  length = 3
}

# Held back on 3.8.0 until the bug is fixed.
resource "random_string" "legacy" {
  length  = 16
  special = false
}

resource "random_id" "ticket" {
  byte_length = 8
}
