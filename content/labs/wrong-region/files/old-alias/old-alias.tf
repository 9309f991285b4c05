# Needed for one apply, to destroy what the state records under this name.
provider "random" {
  alias = "prod"
}
