terraform {
  required_providers {
    random = {
      source  = "hashicorp/random"
      version = ">= 4.0.0"
    }
  }
}
