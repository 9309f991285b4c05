terraform {
  required_providers {
    random = {
      source  = "registry.terraform.io/hashicorp/random"
      version = "3.9.0"
    }
    random-old = {
      source  = "registry.terraform.io/hashicorp/random"
      version = "3.8.0"
    }
  }
}
