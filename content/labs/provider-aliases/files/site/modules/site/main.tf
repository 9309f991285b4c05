terraform {
  required_providers {
    random = {
      source                = "hashicorp/random"
      configuration_aliases = [random.east, random.west]
    }
  }
}

resource "random_pet" "east" {
  provider = random.east
  length   = 2
}

resource "random_pet" "west" {
  provider = random.west
  length   = 2
}

output "east" {
  value = random_pet.east.id
}

output "west" {
  value = random_pet.west.id
}
