# The default configuration connects to Tokyo, the main region.
provider "random" {}

# This one connects to Osaka, the recovery region.
provider "random" {
  alias = "osaka"
}
