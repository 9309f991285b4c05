provider "random" {
  alias = "seeded"
}

resource "random_pet" "aliased" {
  provider = random.seeded
  length   = 4
}
