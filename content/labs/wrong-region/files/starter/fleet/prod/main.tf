module "common" {
  source = "../common"
}
