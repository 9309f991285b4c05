terraform {
  required_version = ">= 999.0.0"
}
