resource "random_id" "this" {
  byte_length = 4
}

output "hex" {
  value = random_id.this.hex
}
