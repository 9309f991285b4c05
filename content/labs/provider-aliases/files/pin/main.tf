terraform {
  required_version = ">= 1.6.0"

  required_providers {
    random = {
      source  = "hashicorp/random"
      version = "3.9.0"
    }
  }
}

provider "random" {}

resource "random_pet" "root" {
  length = 2
}
