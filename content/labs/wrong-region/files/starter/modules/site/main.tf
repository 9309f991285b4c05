terraform {
  required_providers {
    random = {
      source                = "hashicorp/random"
      configuration_aliases = [random.region]
    }
  }
}

variable "city" {
  type = string
}

resource "random_pet" "web" {
  provider = random.region
  prefix   = var.city
  length   = 3
}
